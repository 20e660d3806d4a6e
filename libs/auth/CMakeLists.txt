holdfast_library(auth PUBLIC holdfast::base PRIVATE holdfast::client Boost::json jwt-cpp::jwt-cpp)

holdfast_test(auth LIBRARIES holdfast::auth holdfast::http holdfast::test_support jwt-cpp::jwt-cpp)
