add_library(holdfast_client INTERFACE)
add_library(holdfast::client ALIAS holdfast_client)
target_include_directories(holdfast_client INTERFACE include)
target_link_libraries(holdfast_client INTERFACE holdfast::base)
