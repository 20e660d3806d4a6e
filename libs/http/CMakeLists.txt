add_library(holdfast_http INTERFACE)
add_library(holdfast::http ALIAS holdfast_http)
target_include_directories(holdfast_http INTERFACE include)
target_link_libraries(holdfast_http INTERFACE holdfast::base)
