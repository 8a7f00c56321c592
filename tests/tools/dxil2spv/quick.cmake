# Makes the translator's C++ quick to build: no debug information, and many files to a unit, which needs -fpermissive.
set(CMAKE_UNITY_BUILD TRUE)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 40)
set(CMAKE_CXX_FLAGS_DEBUG "-g0 -w -fpermissive -DNDEBUG" CACHE STRING "" FORCE)
