// Offers each matrix product to webide's kernels before llama.cpp's own.
//
// lean_build.cmake adds this file to ggml-cpu and points ggml-cpu.c's call of its tiled product here.
// The kernels are off until webide switches them on, so the library is stock for everyone else.

#include "ggml-cpu-impl.h"
#include "tiled/tiled.h"

extern "C" bool webide_mul_mat(const ggml_compute_params * thread, ggml_tensor * result);
extern "C" void webide_use_kernels(bool on);

#if defined(__AVX2__) && defined(__FMA__) && defined(__F16C__) && !defined(_WIN32)

// GCC 12 warns of the undefined values that its own intrinsics use on purpose.
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <atomic>
#include <memory>

#include "attention.h"
#if defined(__AVX512VNNI__) && defined(__AVX512BW__) && defined(__AVX512DQ__)
#include "quantized_avx512.h"
#else
#include "quantized_avx2.h"
#endif

namespace webide {

static std::atomic<bool> enabled = false;

constexpr int QUANTIZED_ROWS = 64, ATTENTION_ROWS = 16;  // That a thread takes at once.

// Threads take pieces as they get free, since another program may slow one of them.
template <typename Work> static void share(const ggml_compute_params * thread, int pieces, Work work) {
    if (thread->ith == 0) {
        ggml_threadpool_chunk_set(thread->threadpool, thread->nth);
    }
    ggml_barrier(thread->threadpool);
    for (int piece = thread->ith; piece < pieces; piece = ggml_threadpool_chunk_add(thread->threadpool, 1)) {
        work(piece);
    }
}

template <typename Format> static bool multiply_quantized(const ggml_compute_params * thread, ggml_tensor * result) {
    using namespace quantized;
    const ggml_tensor *weights = result->src[0], *values = result->src[1];
    const int64_t rows = weights->ne[1], columns = ggml_nrows(values), blocks = weights->ne[0] / QK_K;
    void * space = thread->wdata;
    size_t room = thread->wsize;
    const bool plain = !weights->extra && ggml_is_matrix(weights) && ggml_is_contiguous(weights) &&
                       ggml_is_contiguous(values) && rows % ROWS == 0;
    if (!plain || columns > MOST_COLUMNS ||
        !std::align(alignof(Inputs), columns * blocks * sizeof(Inputs), space, room)) {
        return false;
    }
    Inputs * inputs = (Inputs *) space;
    for (int64_t b = thread->ith; b < columns * blocks; b += thread->nth) {
        inputs[place(b / blocks, b % blocks, columns, blocks)] = quantize<Format>((const float *) values->data + b * QK_K);
    }
    share(thread, (rows + QUANTIZED_ROWS - 1) / QUANTIZED_ROWS, [&](int64_t piece) {
        multiply<Format>(weights->data, inputs, blocks, columns, piece * QUANTIZED_ROWS,
                         std::min(rows, (piece + 1) * QUANTIZED_ROWS), (float *) result->data, rows);
    });
    return true;
}

static bool multiply_attention(const ggml_compute_params * thread, ggml_tensor * result) {
    using namespace attention;
    const ggml_tensor *cache = result->src[0], *values = result->src[1];
    const int64_t length = cache->ne[0], rows = cache->ne[1], heads = values->ne[2], streams = values->ne[3];
    if (length % LANES || rows % ATTENTION_ROWS || cache->ne[3] != streams || cache->extra ||
        cache->nb[0] != sizeof(ggml_half) || values->nb[0] != sizeof(float)) {
        return false;
    }
    // Keys have all heads of a token side by side, and values all tokens of a head. Follow the memory.
    const bool keys = cache->nb[2] < cache->nb[1];
    const int64_t bands = rows / ATTENTION_ROWS, group = heads / cache->ne[2];
    const size_t ahead = cache->nb[1] * (keys ? ATTENTION_ROWS : ROWS);
    const int64_t outer = keys ? bands : cache->ne[2];
    share(thread, streams * outer, [&](int64_t piece) {
        const int64_t stream = piece / outer, at = piece % outer;
        for (int64_t inner = 0; inner < (keys ? heads : bands * group); inner++) {
            const int64_t head = keys ? inner : at * group + inner % group;
            const int64_t row = (keys ? at : inner / group) * ATTENTION_ROWS;
            const Matrix cached = {(char *) cache->data + head / group * cache->nb[2] + stream * cache->nb[3], cache->nb[1]};
            const Matrix columns = {(char *) values->data + head * values->nb[2] + stream * values->nb[3], values->nb[1]};
            float * out = (float *) result->data + (stream * heads + head) * rows * values->ne[1] + row;
            multiply(cached.from(row), ATTENTION_ROWS, columns, values->ne[1], length, ahead, out, rows);
        }
    });
    return true;
}

static bool multiply(const ggml_compute_params * thread, ggml_tensor * result) {
    if (!enabled || thread->use_ref || result->src[1]->type != GGML_TYPE_F32 || !ggml_is_contiguous(result)) {
        return false;
    }
    switch (result->src[0]->type) {
        case GGML_TYPE_Q4_K: return multiply_quantized<quantized::Q4K>(thread, result);
        case GGML_TYPE_Q6_K: return multiply_quantized<quantized::Q6K>(thread, result);
        case GGML_TYPE_F16:  return !ggml_is_matrix(result->src[0]) && multiply_attention(thread, result);
        default:             return false;
    }
}

}  // namespace webide

// Exists only where the kernels do. No model may be computing when it is called.
__attribute__((visibility("default"))) void webide_use_kernels(bool on) { webide::enabled = on; }

#else

namespace webide {
static bool multiply(const ggml_compute_params *, ggml_tensor *) { return false; }
}

#endif

bool webide_mul_mat(const ggml_compute_params * thread, ggml_tensor * result) {
    return webide::multiply(thread, result) || ggml_compute_forward_mul_mat_tiled(thread, result);
}
