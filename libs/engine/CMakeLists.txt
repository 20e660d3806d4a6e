holdfast_library(engine PUBLIC holdfast::domain holdfast::store PRIVATE holdfast::base holdfast::lock)
