// The cache's 16-bit keys or values times 32-bit columns.
//
// llama.cpp makes one call for each short dot product here, and the calls cost more than the sums.
#pragma once

#include <immintrin.h>

#include <algorithm>

namespace webide::attention {

#ifdef __AVX512DQ__
using Floats = __m512;
constexpr int MOST_COLUMNS = 4;

inline Floats load_floats(const char * at) { return _mm512_loadu_ps(at); }
inline Floats load_halves(const char * at) { return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *) at)); }
inline Floats multiply_add(Floats a, Floats b, Floats sum) { return _mm512_fmadd_ps(a, b, sum); }
inline __m256 in_eight(Floats all) { return _mm512_castps512_ps256(all) + _mm512_extractf32x8_ps(all, 1); }
#else
using Floats = __m256;
constexpr int MOST_COLUMNS = 3;  // There are half as many registers.

inline Floats load_floats(const char * at) { return _mm256_loadu_ps((const float *) at); }
inline Floats load_halves(const char * at) { return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *) at)); }
inline Floats multiply_add(Floats a, Floats b, Floats sum) { return _mm256_fmadd_ps(a, b, sum); }
inline __m256 in_eight(Floats all) { return all; }
#endif

constexpr int ROWS = 4, LANES = sizeof(Floats) / sizeof(float);

struct Matrix {
    const char * data;
    size_t stride;  // In bytes.

    Matrix from(int64_t row) const { return {data + row * stride, stride}; }
};

inline __m128 sums(const Floats (&of)[ROWS]) {
    const auto paired = [](__m256 a, __m256 b) { return _mm256_unpacklo_ps(a, b) + _mm256_unpackhi_ps(a, b); };
    const __m256 first = paired(in_eight(of[0]), in_eight(of[1])), second = paired(in_eight(of[2]), in_eight(of[3]));
    const __m256 all = _mm256_shuffle_ps(first, second, 0x44) + _mm256_shuffle_ps(first, second, 0xee);
    return _mm256_castps256_ps128(all) + _mm256_extractf128_ps(all, 1);
}

// `ahead` leads from these rows to some that will soon be needed.
template <int C> void tile(Matrix rows, Matrix columns, int64_t length, size_t ahead, float * out, size_t out_stride) {
    Floats totals[C][ROWS] = {};
    for (int64_t at = 0; at < length; at += LANES) {
#pragma GCC unroll 8
        for (int r = 0; r < ROWS; r++) {
            const char * halves = rows.from(r).data + 2 * at;
            _mm_prefetch(halves + ahead, _MM_HINT_T1);
            const Floats values = load_halves(halves);
#pragma GCC unroll 8
            for (int c = 0; c < C; c++) {
                totals[c][r] = multiply_add(values, load_floats(columns.from(c).data + 4 * at), totals[c][r]);
            }
        }
    }
#pragma GCC unroll 8
    for (int c = 0; c < C; c++) {
        _mm_storeu_ps(out + c * out_stride, sums(totals[c]));
    }
}

inline void multiply(Matrix rows, int row_count, Matrix columns, int column_count, int64_t length, size_t ahead,
                     float * out, size_t out_stride) {
    static constexpr decltype(&tile<1>) TILES[] = {tile<1>, tile<2>, tile<3>, tile<4>};
    for (int c = 0; c < column_count; c += MOST_COLUMNS) {
        for (int r = 0; r < row_count; r += ROWS) {
            TILES[std::min(MOST_COLUMNS, column_count - c) - 1](rows.from(r), columns.from(c), length, ahead,
                                                                out + c * out_stride + r, out_stride);
        }
    }
}

}  // namespace webide::attention
