holdfast_library(providers
  PUBLIC holdfast::domain holdfast::base
  PRIVATE holdfast::client Boost::json Boost::url)

holdfast_test(providers
  LIBRARIES holdfast::providers holdfast::client holdfast::http holdfast::test_support Boost::json)
if(BUILD_TESTING)
  add_dependencies(providers_test holdfast-sandbox)
endif()
