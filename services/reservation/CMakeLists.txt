holdfast_program(holdfast-reservation holdfast::service holdfast::allocator)
