"""Looking ahead: kernels that play moves of their own, on copies of the state."""
