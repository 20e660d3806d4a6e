add_library(holdfast_auth INTERFACE)
add_library(holdfast::auth ALIAS holdfast_auth)
target_include_directories(holdfast_auth INTERFACE include)
target_link_libraries(holdfast_auth INTERFACE holdfast::base)
