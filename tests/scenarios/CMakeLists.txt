file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
holdfast_test(scenarios SOURCES ${sources} TIMEOUT 900
  LIBRARIES holdfast::base holdfast::client holdfast::test_support Boost::json PkgConfig::RdKafka)
add_dependencies(scenarios_test holdfast holdfast-reservation holdfast-payment holdfast-sandbox)
