holdfast_program(holdfast holdfast::base holdfast::events holdfast::lock holdfast::store holdfast::wire
  Boost::json CLI11::CLI11)
