holdfast_library(providers
  PUBLIC holdfast::domain holdfast::base
  PRIVATE holdfast::client Boost::json Boost::url)
