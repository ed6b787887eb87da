# Included into llama.cpp's project when webide compiles the engine, to shorten the build.

# The bindings force this library on but never load it. A plain variable shadows their cache entry.
set(LLAMA_BUILD_COMMON OFF)

# The `llama` target (loading, graph building, tokenizing, sampling) is most of the source, and
# compiles much faster at -O1. The arithmetic is in the ggml targets, which keep -O3.
function(webide_compile_llama_target_at_o1)
    if(NOT MSVC AND TARGET llama)
        target_compile_options(llama PRIVATE -O1)
    endif()
endfunction()
# Deferred, because the target does not exist yet.
cmake_language(DEFER CALL webide_compile_llama_target_at_o1)
