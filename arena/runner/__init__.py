"""Playing games under watch. Faults are handled here, once, for every backend."""
