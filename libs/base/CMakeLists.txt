add_library(holdfast_base INTERFACE)
add_library(holdfast::base ALIAS holdfast_base)
target_include_directories(holdfast_base INTERFACE include)
target_link_libraries(holdfast_base INTERFACE prometheus-cpp::core)
