holdfast_program(holdfast-reservation holdfast::service holdfast::allocator)
holdfast_embed_reference(reservation)
