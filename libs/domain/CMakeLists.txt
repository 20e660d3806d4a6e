holdfast_library(domain)
