holdfast_program(holdfast-reservation holdfast::service)
holdfast_embed_reference(reservation)
