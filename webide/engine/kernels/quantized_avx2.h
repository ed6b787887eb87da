// Q4_K and Q6_K weights times some columns, with AVX2.
//
// A block of 256 values is unpacked once for all columns, and turned so that each lane is a row. A
// column's four inputs then meet eight rows in one instruction. The products that share a scale are
// summed in 16 bits, which they just fit, so there is one widening for up to eight of them.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cstring>

#define GGML_COMMON_DECL_CPP
#include "ggml-common.h"

namespace webide::quantized {

constexpr int LANES = 8, BANDS = 2, ROWS = BANDS * LANES;  // Two bands share each load of the inputs.
constexpr int MOST_COLUMNS = 128, TILE_COLUMNS = 4;

struct Inputs {  // value = q * scale
    int32_t q[64];     // Four values each.
    int32_t sums[16];  // Two 16-bit sums each, as the format needs them.
    float scale;
};

struct Weights {  // Of one band. value = q * scales * scale - offsets * offset
    __m256i q[64], scales[16], offsets[4];
    __m256 scale, offset;
};

inline __m256i each_byte(int value) { return _mm256_set1_epi8(value); }

// Of each lane's four bytes, two as 16-bit numbers.
inline __m256i widened(__m256i bytes, int low, int high) {
    const int first = 0x80008000u | high << 16 | low, next = 0x00040004;
    return _mm256_shuffle_epi8(bytes, _mm256_setr_epi32(first, first + next, first + 2 * next, first + 3 * next,
                                                        first, first + next, first + 2 * next, first + 3 * next));
}

struct Turned {  // 16 bytes of each of eight rows. `part[k]` has their k-th four.
    __m256i part[4];

    Turned(const void * first, size_t stride) {
        const auto two = [&](int row) {
            const char * low = (const char *) first + row * stride;
            return _mm256_loadu2_m128i((const __m128i *) (low + 4 * stride), (const __m128i *) low);
        };
        const __m256i a = two(0), b = two(1), c = two(2), d = two(3);
        const __m256i ab_low = _mm256_unpacklo_epi32(a, b), ab_high = _mm256_unpackhi_epi32(a, b);
        const __m256i cd_low = _mm256_unpacklo_epi32(c, d), cd_high = _mm256_unpackhi_epi32(c, d);
        part[0] = _mm256_unpacklo_epi64(ab_low, cd_low), part[1] = _mm256_unpackhi_epi64(ab_low, cd_low);
        part[2] = _mm256_unpacklo_epi64(ab_high, cd_high), part[3] = _mm256_unpackhi_epi64(ab_high, cd_high);
    }
};

// From the low 16 bits of each lane.
inline __m256 from_halves(__m256i lanes) {
    const __m256i low = lanes & _mm256_set1_epi32(0xffff);
    return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
}

// Asks for the weights that come next, a few lines at a time, since a burst would have to wait.
struct Prefetcher {
    const char * next;

    void operator()(size_t bytes) {
        for (size_t line = 0; line < bytes; line += 64) {
            _mm_prefetch(next + line, _MM_HINT_T1);
        }
        next += bytes;
    }
};

struct Q4K {
    using Block = block_q4_K;
    static constexpr int GROUPS = 8;  // Of values that share a scale.
    static constexpr bool HAS_OFFSETS = true;

    static void sum_up(const int8_t * q, int16_t * sums) {
        for (int at = 0; at < QK_K; at++) {
            sums[at / 32] += q[at];
        }
    }

    static void unpack(const Block * block, size_t stride, Weights & weights, Prefetcher & prefetch) {
        for (int piece = 0; piece < 8; piece++) {
            prefetch(sizeof *block);
            const Turned nibbles(block->qs + 16 * piece, stride);
            __m256i * q = weights.q + piece / 2 * 16 + piece % 2 * 4;
            for (int k = 0; k < 4; k++) {
                q[k] = nibbles.part[k] & each_byte(0x0f);
                q[k + 8] = _mm256_srli_epi16(nibbles.part[k], 4) & each_byte(0x0f);
            }
        }
        // Six bits for each scale and minimum. The last four have their top two in the first four's bytes.
        const Turned head(block, stride);
        const auto last_four = [](__m256i low, __m256i top) {
            return (low & each_byte(0x0f)) | (_mm256_srli_epi16(top, 2) & each_byte(0x30));
        };
        const __m256i scales[2] = {head.part[1] & each_byte(0x3f), last_four(head.part[3], head.part[1])};
        const __m256i minimums[2] = {head.part[2] & each_byte(0x3f),
                                     last_four(_mm256_srli_epi16(head.part[3], 4), head.part[2])};
        for (int group = 0; group < GROUPS; group++) {
            weights.scales[group] = widened(scales[group / 4], group % 4, group % 4);
        }
        for (int pair = 0; pair < 4; pair++) {
            weights.offsets[pair] = widened(minimums[pair / 2], pair % 2 * 2, pair % 2 * 2 + 1);
        }
        weights.scale = from_halves(head.part[0]);
        weights.offset = from_halves(_mm256_srli_epi32(head.part[0], 16));
    }
};

struct Q6K {
    using Block = block_q6_K;
    static constexpr int GROUPS = 16;
    static constexpr bool HAS_OFFSETS = false;

    // The weights stay 32 too large. A sum that starts here may wrap round on its way, and ends right.
    static void sum_up(const int8_t * q, int16_t * sums) {
        for (int at = 0; at < QK_K; at++) {
            sums[at / 16 * 2 + at / 2 % 2] -= 32 * q[at];
        }
    }

    static void unpack(const Block * block, size_t stride, Weights & weights, Prefetcher & prefetch) {
        for (int piece = 0; piece < 4; piece++) {
            const int half = piece / 2, at = piece % 2 * 16;
            const Turned tops(block->qh + 32 * half + at, stride);
            for (int side = 0; side < 2; side++) {
                prefetch(sizeof *block);
                const Turned nibbles(block->ql + 64 * half + 32 * side + at, stride);
                __m256i * q = weights.q + 32 * half + 8 * side + at / 4;
                for (int k = 0; k < 4; k++) {
                    const __m256i low = nibbles.part[k], top = _mm256_srli_epi16(tops.part[k], 2 * side);
                    q[k] = (low & each_byte(0x0f)) | (_mm256_slli_epi16(top, 4) & each_byte(0x30));
                    q[k + 16] = (_mm256_srli_epi16(low, 4) & each_byte(0x0f)) | (top & each_byte(0x30));
                }
            }
        }
        const Turned scales(block->scales, stride);
        for (int group = 0; group < GROUPS; group++) {
            const __m256i scale = widened(scales.part[group / 4], group % 4, group % 4);
            weights.scales[group] = _mm256_srai_epi16(_mm256_slli_epi16(scale, 8), 8);  // They are signed.
        }
        const Turned last((const char *) (block + 1) - 16, stride);
        weights.scale = from_halves(_mm256_srli_epi32(last.part[3], 16));
    }
};

// Rounds 256 values to eight bits.
template <typename Format> Inputs quantize(const float * values) {
    __m256 lanes = _mm256_set1_ps(1e-30f);
    for (int at = 0; at < QK_K; at += LANES) {
        lanes = _mm256_max_ps(lanes, _mm256_andnot_ps(_mm256_set1_ps(-0.0f), _mm256_loadu_ps(values + at)));
    }
    float largest = 0;
    for (int lane = 0; lane < LANES; lane++) {
        largest = std::max(largest, lanes[lane]);
    }
    Inputs inputs = {{}, {}, largest / 127};
    for (int at = 0; at < QK_K; at += 32) {
        const auto rounded = [&](int part) {
            return _mm256_cvtps_epi32(_mm256_loadu_ps(values + at + LANES * part) * (127 / largest));
        };
        const __m256i bytes =
            _mm256_packs_epi16(_mm256_packs_epi32(rounded(0), rounded(1)), _mm256_packs_epi32(rounded(2), rounded(3)));
        _mm256_storeu_si256((__m256i *) (inputs.q + at / 4),
                            _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
    }
    int8_t q[QK_K];
    int16_t sums[32] = {};
    memcpy(q, inputs.q, sizeof q);
    Format::sum_up(q, sums);
    memcpy(inputs.sums, sums, sizeof sums);
    return inputs;
}

// The columns of one block lie side by side.
inline int64_t place(int64_t column, int64_t block, int64_t columns, int64_t) { return block * columns + column; }

// Adds one block of all rows times C columns to `totals`. The empty `asm`s say what is to stay in a
// register and what in memory. Without them GCC loads each weight again for each column.
template <typename Format, int C> void tile(const Weights * bands, const Inputs * columns, __m256 (*totals)[BANDS]) {
    constexpr int STEPS = 64 / Format::GROUPS;
    __m256i sums[C][BANDS] = {};
#pragma GCC unroll 1
    for (int group = 0; group < Format::GROUPS; group++) {
        __m256i dots[C][BANDS];
#pragma GCC unroll 8
        for (int step = 0; step < STEPS; step++) {
            __m256i q[BANDS] = {bands[0].q[group * STEPS + step], bands[1].q[group * STEPS + step]};
            asm("" : "+x"(q[0]), "+x"(q[1]));
#pragma GCC unroll 8
            for (int c = 0; c < C; c++) {
                const __m256i four = _mm256_set1_epi32(columns[c].q[group * STEPS + step]);
#pragma GCC unroll 8
                for (int b = 0; b < BANDS; b++) {
                    const __m256i start = _mm256_set1_epi32(Format::HAS_OFFSETS ? 0 : columns[c].sums[group]);
                    const __m256i pairs = _mm256_maddubs_epi16(q[b], four);
                    dots[c][b] = _mm256_add_epi16(step ? dots[c][b] : start, pairs);
                    asm("" : "+x"(dots[c][b]));
                }
            }
        }
#pragma GCC unroll 8
        for (int c = 0; c < C; c++) {
            for (int b = 0; b < BANDS; b++) {
                sums[c][b] = _mm256_add_epi32(sums[c][b], _mm256_madd_epi16(dots[c][b], bands[b].scales[group]));
                asm("" : "+m"(sums[c][b]));
            }
        }
    }
#pragma GCC unroll 8
    for (int c = 0; c < C; c++) {
        for (int b = 0; b < BANDS; b++) {
            __m256 total = _mm256_cvtepi32_ps(sums[c][b]) * bands[b].scale;
            if (Format::HAS_OFFSETS) {
                __m256i offset = _mm256_setzero_si256();
                for (int pair = 0; pair < 4; pair++) {
                    const __m256i two = _mm256_set1_epi32(columns[c].sums[pair]);
                    offset = _mm256_add_epi32(offset, _mm256_madd_epi16(bands[b].offsets[pair], two));
                }
                total = _mm256_fnmadd_ps(_mm256_cvtepi32_ps(offset), bands[b].offset, total);
            }
            totals[c][b] = _mm256_fmadd_ps(total, _mm256_set1_ps(columns[c].scale), totals[c][b]);
        }
    }
}

// Rows `first` to `last` of the result, for all columns.
template <typename Format>
void multiply(const void * weights, const Inputs * inputs, int blocks, int columns, int64_t first, int64_t last,
              float * out, size_t out_stride) {
    using Block = typename Format::Block;
    static constexpr decltype(&tile<Format, 1>) TILES[TILE_COLUMNS] = {tile<Format, 1>, tile<Format, 2>,
                                                                      tile<Format, 3>, tile<Format, 4>};
    Weights bands[BANDS];
    __m256 totals[MOST_COLUMNS][BANDS];
    for (int64_t row = first; row < last; row += ROWS) {
        const Block * rows = (const Block *) weights + row * blocks;
        Prefetcher prefetch = {(const char *) (rows + ROWS * blocks)};
        memset(totals, 0, columns * sizeof *totals);
        for (int block = 0; block < blocks; block++) {
            for (int b = 0; b < BANDS; b++) {
                Format::unpack(rows + b * LANES * blocks + block, blocks * sizeof(Block), bands[b], prefetch);
            }
            for (int c = 0; c < columns; c += TILE_COLUMNS) {
                TILES[std::min(TILE_COLUMNS, columns - c) - 1](bands, inputs + block * columns + c, totals + c);
            }
        }
        for (int c = 0; c < columns; c++) {
            memcpy(out + c * out_stride + row, totals[c], sizeof *totals);
        }
    }
}

}  // namespace webide::quantized
