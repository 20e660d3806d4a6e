holdfast_program(holdfast-reservation holdfast::service mimalloc)
