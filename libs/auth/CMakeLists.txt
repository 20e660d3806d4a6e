holdfast_library(auth PUBLIC holdfast::base PRIVATE holdfast::client Boost::json jwt-cpp::jwt-cpp)
