holdfast_program(holdfast holdfast::base holdfast::events holdfast::lock holdfast::store holdfast::wire
  holdfast::providers holdfast::service Boost::json CLI11::CLI11)
