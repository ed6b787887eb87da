# Included into llama.cpp's project when webide compiles the engine, to shorten the build.

# The bindings force this library on but never load it. A plain variable shadows their cache entry.
set(LLAMA_BUILD_COMMON OFF)

# The per-architecture files only describe a graph, which ggml then runs, so optimising them
# costs compile time and buys no speed.
function(webide_skip_optimising_graph_builders)
    file(GLOB builders "${PROJECT_SOURCE_DIR}/src/models/*.cpp")
    if(NOT MSVC AND TARGET llama)
        target_compile_options(llama PRIVATE -O1)
    endif()
endfunction()
cmake_language(DEFER CALL webide_skip_optimising_graph_builders)
