holdfast_program(holdfast-sandbox
  holdfast::base holdfast::client holdfast::domain holdfast::http Boost::json)
