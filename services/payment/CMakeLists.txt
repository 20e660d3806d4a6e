holdfast_program(holdfast-payment holdfast::service holdfast::providers holdfast::events
  Boost::json)
holdfast_embed_reference(payment)
