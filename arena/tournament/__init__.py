"""Playing a tournament: the schedule, handing out games, and keeping the results."""
