holdfast_library(http PUBLIC holdfast::base PRIVATE Boost::headers Boost::url)
