holdfast_library(service
  PUBLIC holdfast::auth holdfast::base holdfast::engine holdfast::events holdfast::http holdfast::wire
  PRIVATE holdfast::lock)

# An object library, because nothing names its symbols and so no archive member would be linked.
add_library(holdfast_allocator OBJECT allocator.cpp)
add_library(holdfast::allocator ALIAS holdfast_allocator)
target_link_libraries(holdfast_allocator PUBLIC mimalloc)
