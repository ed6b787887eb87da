// Q4_K and Q6_K weights times a few columns, with AVX-512 VNNI.
//
// Writing a token reads every weight once, so memory is the limit. llama.cpp unpacks a block again
// for each column, which makes four tokens cost nearly four. Here a block is unpacked once, and the
// further columns are computed while the next blocks arrive.
//
// A block has 256 values. Lane `l` of every vector belongs to values 16l to 16l + 15, and `q[k]`
// holds the k-th four of them. So four dot products sum into one vector that takes one scale.
#pragma once

#include <immintrin.h>

#include <algorithm>

#define GGML_COMMON_DECL_CPP
#include "ggml-common.h"

namespace webide::quantized {

struct Inputs {  // value = q * scale
    __m512i q[4];
    __m512 scale, sum;
};

struct Weights {  // value = q * scale - offset
    __m512i q[4];
    __m512 scale, offset;
};

// A constant vector, from the value of each lane.
template <typename OfLane> inline __m512i lanes(OfLane at) {
    return _mm512_setr_epi32(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7), at(8), at(9),
                             at(10), at(11), at(12), at(13), at(14), at(15));
}

inline __m512i select(__m512i mask, __m512i where_set, __m512i elsewhere) {
    return _mm512_ternarylogic_epi32(mask, where_set, elsewhere, 0xca);
}

inline __m512 broadcast(ggml_half value) { return _mm512_cvtph_ps(_mm256_set1_epi16(value)); }

struct Q4K {
    using Block = block_q4_K;

    // High nibbles stay where they are, 16 times too large, and the inputs' scale makes up for it.
    static __m512 correction() { return 1.0f / _mm512_cvtepi32_ps(lanes([](int l) { return l & 2 ? 16 : 1; })); }

    static Weights unpack(const Block & block) {
        Weights weights;
        const __m512i first = _mm512_loadu_si512(block.qs), second = _mm512_loadu_si512(block.qs + 64);
        const __m512i nibble = lanes([](int l) { return l & 2 ? 0xf0f0f0f0 : 0x0f0f0f0f; });
        for (int k = 0; k < 4; k++) {
            const __m512i from = lanes([k](int l) { return l / 4 * 8 + l % 2 * 4 + k; });
            weights.q[k] = _mm512_permutex2var_epi32(first, from, second) & nibble;
        }
        // Six bits of scale and of minimum for each two lanes, in the 12 bytes after `d` and `dmin`.
        // The last four pairs have their top two bits in the spare bits of the first four.
        const __m512i head = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *) &block));
        const __m512i low = _mm512_srlv_epi16(
            _mm512_shuffle_epi8(head, lanes([](int l) { return bytes((l < 8 ? 4 : 8) + l / 2, 8 + l / 2); })),
            lanes([](int l) { return l < 8 ? 0 : 4 << 16; }));
        const __m512i top = _mm512_srli_epi16(
            _mm512_shuffle_epi8(head, lanes([](int l) { return l < 8 ? ~0u : bytes(l / 2, 4 + l / 2); })), 2);
        const __m512i both = select(lanes([](int l) { return l < 8 ? 0x3f003f : 0x0f000f; }), low, top);
        const ggml_half * factors = (const ggml_half *) &block;
        weights.scale = _mm512_cvtepi32_ps(both & _mm512_set1_epi32(0xffff)) * broadcast(factors[0]);
        weights.offset = _mm512_cvtepi32_ps(_mm512_srli_epi32(both, 16)) * broadcast(factors[1]);
        return weights;
    }

    // The shuffle that puts two bytes into the two halves of a lane.
    static unsigned bytes(int low, int high) { return 0x80008000u | high << 16 | low; }
};

struct Q6K {
    using Block = block_q6_K;

    static __m512 correction() { return _mm512_set1_ps(1); }

    static Weights unpack(const Block & block) {
        Weights weights;
        const __m512i first = _mm512_loadu_si512(block.ql), second = _mm512_loadu_si512(block.ql + 64);
        const __m512i tops = _mm512_loadu_si512(block.qh);
        for (int k = 0; k < 4; k++) {
            const __m512i low = _mm512_srlv_epi32(
                _mm512_permutex2var_epi32(first, lanes([k](int l) { return l / 8 * 16 + l % 4 * 4 + k; }), second),
                lanes([](int l) { return l & 4; }));
            const __m512i top = _mm512_rolv_epi32(
                _mm512_permutexvar_epi32(lanes([k](int l) { return l / 8 * 8 + l % 2 * 4 + k; }), tops),
                lanes([](int l) { return (4 - (l & 6)) & 31; }));
            weights.q[k] = select(_mm512_set1_epi8(0x0f), low, top) & _mm512_set1_epi8(0x3f);
        }
        const __m512i scales = _mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i *) block.scales));
        weights.scale = _mm512_cvtepi32_ps(scales) * broadcast(block.d);
        weights.offset = weights.scale * _mm512_set1_ps(32);
        return weights;
    }
};

// Rounds 256 values to eight bits.
template <typename Format> Inputs quantize(const float * values) {
    __m512 nth[16], largest = _mm512_set1_ps(1e-30f);
    for (int n = 0; n < 16; n++) {
        nth[n] = _mm512_i32gather_ps(lanes([](int l) { return 16 * l; }), values + n, sizeof(float));
        largest = _mm512_max_ps(largest, _mm512_abs_ps(nth[n]));
    }
    const __m512 scale = largest / 127.0f, inverse = 127.0f / largest;
    Inputs inputs = {};
    __m512i sum = _mm512_setzero_si512();
    for (int n = 0; n < 16; n++) {
        const __m512i rounded = _mm512_cvtps_epi32(nth[n] * inverse);
        sum = _mm512_add_epi32(sum, rounded);
        inputs.q[n / 4] |= _mm512_slli_epi32(rounded & _mm512_set1_epi32(0xff), n % 4 * 8);
    }
    inputs.scale = scale * Format::correction();
    inputs.sum = scale * _mm512_cvtepi32_ps(sum);
    return inputs;
}

constexpr int ROWS = 2;            // They share each load of the inputs.
constexpr int TILE_COLUMNS = 6;    // What the registers hold beside two rows.
constexpr int MOST_COLUMNS = 128;  // At about this many, llama.cpp's tiled product has caught up.
constexpr int AHEAD = 4096;        // Bytes of weights that are on their way from memory.

// The blocks of one column lie side by side.
inline int64_t place(int64_t column, int64_t block, int64_t, int64_t blocks) { return column * blocks + block; }

// Two rows of `blocks` blocks, which lie one after the other, times C columns.
template <typename Format, int C>
void tile(const typename Format::Block * rows, const Inputs * columns, int blocks, float * out, size_t out_stride) {
    __m512 totals[ROWS][C] = {};
    for (int b = 0; b < blocks; b++) {
        for (size_t line = 0; line < ROWS * sizeof *rows; line += 64) {
            _mm_prefetch((const char *) (rows + ROWS * (blocks + b)) + AHEAD + line, _MM_HINT_T1);
        }
        const Weights weights[ROWS] = {Format::unpack(rows[b]), Format::unpack(rows[blocks + b])};
#pragma GCC unroll 8
        for (int c = 0; c < C; c++) {
            const Inputs & inputs = columns[c * blocks + b];
#pragma GCC unroll 8
            for (int r = 0; r < ROWS; r++) {
                __m512i dot = _mm512_setzero_si512();
                for (int k = 0; k < 4; k++) {
                    dot = _mm512_dpbusd_epi32(dot, weights[r].q[k], inputs.q[k]);
                }
                totals[r][c] = _mm512_fmadd_ps(_mm512_cvtepi32_ps(dot) * inputs.scale, weights[r].scale,
                                               _mm512_fnmadd_ps(weights[r].offset, inputs.sum, totals[r][c]));
            }
        }
    }
#pragma GCC unroll 8
    for (int c = 0; c < C; c++) {
        for (int r = 0; r < ROWS; r++) {
            out[c * out_stride + r] = _mm512_reduce_add_ps(totals[r][c]);
        }
    }
}

// Rows `first` to `last` of the result, for all columns.
template <typename Format>
void multiply(const void * weights, const Inputs * inputs, int blocks, int columns, int64_t first, int64_t last,
              float * out, size_t out_stride) {
    static constexpr decltype(&tile<Format, 1>) TILES[TILE_COLUMNS] = {
        tile<Format, 1>, tile<Format, 2>, tile<Format, 3>, tile<Format, 4>, tile<Format, 5>, tile<Format, 6>};
    const int groups = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS, width = (columns + groups - 1) / groups;
    for (int c = 0; c < columns; c += width) {
        for (int64_t row = first; row < last; row += ROWS) {
            TILES[std::min(width, columns - c) - 1]((const typename Format::Block *) weights + row * blocks,
                                                    inputs + c * blocks, blocks, out + c * out_stride + row, out_stride);
        }
    }
}

}  // namespace webide::quantized
