// CMA-ES with negative weights, after Hansen (2016), The CMA Evolution Strategy: A Tutorial. The
// Cholesky factor of the covariance stands for its square root (Krause, Arbonès and Igel 2016).
//
// A run has `size` individuals of `n` genes. An individual is z, which is standard normal; its step
// y = factor z; and the genes, mean + sigma * range * y, folded into the bounds. Matrices are
// stored by column, and only their lower triangles are used.
#include "evolve/real-genes.cl"
#include "evolve/state.cl"

// A run's scalars. `flat_for` counts the generations whose fitness has stayed near `flat_level`.
typedef struct {
  real sigma, flat_level, flat_for;
} Strategy;

#define GF_CMA_PARAMS                                                                              \
  int runs, int size, int n, int age, const GF_GLOBAL real *bounds, const GF_GLOBAL int *is_whole, \
      GF_GLOBAL Progress *progress, GF_GLOBAL Strategy *strategies, GF_GLOBAL real *vectors,       \
      GF_GLOBAL real *matrices, GF_GLOBAL real *z, GF_GLOBAL real *y
#define GF_MEAN(run) (vectors + (i64)(run)*3 * n)
#define GF_STEP_PATH(run) (GF_MEAN(run) + n)
#define GF_SHAPE_PATH(run) (GF_MEAN(run) + 2 * n)
#define GF_COVARIANCE(run) (matrices + (i64)(run)*2 * n * n)
#define GF_FACTOR(run) (GF_COVARIANCE(run) + n * n)
#define GF_RANGE(g) (GF_UPPER(g) - GF_LOWER(g))

// The line is mirrored just outside each bound, and bent by a parabola within this distance of it.
// So an optimum on a bound is a smooth one. A whole number needs only the mirror.
#define GF_MARGIN(g) (is_whole[g] ? 0 : GF_RANGE(g) / 20)

GF_FN real folded(real x, real lower, real upper, real margin) {
  const real start = lower - margin, width = upper - lower + 2 * margin;
  if (x < start || x > upper + margin) {
    const real along = fmod(fabs(x - start), 2 * width);
    x = start + fmin(along, 2 * width - along);
  }
  const real above = x - start, below = upper + margin - x;
  if (above < 2 * margin) x = lower + above * (above / (4 * margin));
  if (below < 2 * margin) x = upper - below * (below / (4 * margin));
  return clamp_gene(x, lower, upper);
}

GF_FN real unfolded(real x, real lower, real upper, real margin) {
  if (x < lower + margin) return lower - margin + 2 * sqrt(margin) * sqrt(x - lower);
  return x > upper - margin ? upper + margin - 2 * sqrt(margin) * sqrt(upper - x) : x;
}

// A work-item for each gene of each run. Runs start from the `suggested` genomes in turn, or with
// none at random. `key` differs from start to start.
GF_KERNEL void cma_start(GF_CMA_PARAMS, u64 key, int first_run, real sigma, int suggested,
                         const GF_GLOBAL real* suggestions) {
  const i64 at = get_global_id(0);
  if (at >= (i64)runs * n) return;
  const int run = (int)(at / n), g = (int)(at % n);
  Random r = random_for(key, first_run + run, g);
  const real start = suggested > 0 ? suggestions[(i64)((first_run + run) % suggested) * n + g]
                                   : draw_gene(&r, g, bounds);
  GF_MEAN(run)[g] = unfolded(start, GF_LOWER(g), GF_UPPER(g), GF_MARGIN(g));
  GF_STEP_PATH(run)[g] = GF_SHAPE_PATH(run)[g] = 0;
  for (int j = 0; j < n; ++j) GF_COVARIANCE(run)[j * n + g] = GF_FACTOR(run)[j * n + g] = j == g;
  const Strategy first = {sigma, GF_NAN, 0};
  if (g == 0) strategies[run] = first;
}

// A work-item for each gene of each individual. With `tries_mean`, a run's first one is its mean.
GF_KERNEL void cma_draw(GF_CMA_PARAMS, u64 key, int first_run, int tries_mean) {
  const i64 at = get_global_id(0);
  if (at >= (i64)runs * size * n) return;
  const GfBlock bits = gf_philox(key, (i64)first_run * size * n + at, age, 1);
  const real normal = sqrt(-2 * log(gf_unit(bits.first))) * cospi(2 * gf_unit(bits.second));
  z[at] = tries_mean && at / n % size == 0 ? 0 : normal;
}

// The same work-items. `candidates` has a row for each individual.
GF_KERNEL void cma_sample(GF_CMA_PARAMS, GF_GLOBAL real* candidates, GF_GLOBAL int* is_new) {
  const i64 at = get_global_id(0), count = (i64)runs * size;
  if (at >= count * n) return;
  const int item = (int)(at / n), g = (int)(at % n), run = item / size;
  const GF_GLOBAL real* factor = GF_FACTOR(run);
  real step = 0;
  for (int j = 0; j <= g; ++j) step = fma(factor[j * n + g], z[at - g + j], step);
  y[at] = step;
  const real x = fma(strategies[run].sigma * step, GF_RANGE(g), GF_MEAN(run)[g]);
  candidates[g * count + item] = folded(x, GF_LOWER(g), GF_UPPER(g), GF_MARGIN(g));
  if (g == 0) is_new[item] = !progress[run].stopped;
}

// A work-item for each rank. It keeps that individual, and finds its weight: a negative one is
// scaled so that the covariance stays positive definite.
GF_KERNEL void cma_weigh(GF_CMA_PARAMS, const GF_GLOBAL i64* ranking,
                         const GF_GLOBAL real* weight_of_rank, const GF_GLOBAL real* candidates,
                         const GF_GLOBAL real* given, GF_GLOBAL real* restrict weights,
                         GF_GLOBAL real* restrict genes, GF_GLOBAL real* restrict fitness) {
  const i64 at = get_global_id(0), count = (i64)runs * size;
  if (at >= count || progress[at / size].stopped) return;
  const i64 item = ranking[at];
  real square = 0;
  for (int g = 0; g < n; ++g) {
    square = fma(z[item * n + g], z[item * n + g], square);
    genes[item * n + g] = candidates[g * count + item];
  }
  const real weight = weight_of_rank[at % size];
  weights[item] = weight >= 0 ? weight : square > 0 ? weight * n / square : 0;
  fitness[item] = given[item];
}

// For each of a run's `parts`, a matrix of n + 2 columns: the weighted sum of y y', and the means
// of y and of z under the positive weights. A work-item makes one element.
GF_KERNEL void cma_moments(GF_CMA_PARAMS, int parts, const GF_GLOBAL real* weights,
                           GF_GLOBAL real* restrict moments) {
  const i64 at = get_global_id(0);
  const int cells = n * (n + 2);
  if (at >= (i64)runs * parts * cells) return;
  const int i = (int)(at % cells) % n, j = (int)(at % cells) / n;
  const i64 part = at / cells % parts, run = at / cells / parts;
  if ((j < n && i < j) || progress[run].stopped) return;
  const GF_GLOBAL real* left = j > n ? z : y;
  const i64 end = run * size + (part + 1) * size / parts;
  real total = 0;
#pragma unroll 4
  for (i64 k = run * size + part * size / parts; k < end; ++k) {
    const real right = j < n ? y[k * n + j] : weights[k] > 0;
    total = fma(weights[k] * right, left[k * n + i], total);
  }
  moments[at] = total;
}

GF_FN real moment(const GF_GLOBAL real* moments, int n, int parts, int cell) {
  real total = 0;
#pragma unroll 4
  for (int part = 0; part < parts; ++part) total += moments[(i64)part * n * (n + 2) + cell];
  return total;
}

// The tutorial's constants, as src/evolve/cmaes.cpp lists them.
typedef struct {
  real mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu, weight_sum, normal_length;
} Rates;

#define GF_EACH_OF(i, count) for (int i = get_local_id(0); i < (count); i += GF_GROUP)

// Whether the fitness of the better half has stayed within `tolerance`, or rounding, for long.
GF_FN int has_flattened(GF_GLOBAL Strategy* strategy, real best, real median, real tolerance, int n,
                        int size) {
  const real near = fmax(tolerance, 64 * GF_EPSILON * fabs(best));
  const int stays = fabs(best - strategy->flat_level) <= near && best - median <= near;
  if (!stays) strategy->flat_level = best;
  strategy->flat_for = stays ? strategy->flat_for + 1 : 0;
  return strategy->flat_for >= 10 + 30 * n / size;
}

// A work-group for each run moves its mean, and adapts its step size and covariance.
GF_KERNEL void cma_adapt(GF_CMA_PARAMS, int parts, const GF_GLOBAL real* all_moments,
                         const GF_GLOBAL Rates* rates, const GF_GLOBAL i64* ranking,
                         const GF_GLOBAL real* fitness, real tolerance) {
  const int run = get_group_id(0);
  const GF_GLOBAL real* moments = all_moments + (i64)run * parts * n * (n + 2);
  const Rates r = *rates;
  const int active = progress[run].stopped ? 0 : n;
  const real old_sigma = strategies[run].sigma;
  GF_GLOBAL real *step_path = GF_STEP_PATH(run), *shape_path = GF_SHAPE_PATH(run);
  GF_EACH_OF(g, active) {
    step_path[g] = (1 - r.c_sigma) * step_path[g] + sqrt(r.c_sigma * (2 - r.c_sigma) * r.mu_eff) *
                                                        moment(moments, n, parts, (n + 1) * n + g);
  }
  gf_global_barrier();
  real square = 0;
  for (int g = 0; g < n; ++g) square = fma(step_path[g], step_path[g], square);
  const real length = sqrt(square) / r.normal_length;
  const int is_steady =
      length < (1.4f + (real)2 / (n + 1)) * sqrt(1 - pow(1 - r.c_sigma, (real)2 * age));
  GF_EACH_OF(g, active) {
    const real step = moment(moments, n, parts, n * n + g);
    GF_MEAN(run)[g] = fma(old_sigma * step, GF_RANGE(g), GF_MEAN(run)[g]);
    shape_path[g] =
        (1 - r.c_c) * shape_path[g] + is_steady * sqrt(r.c_c * (2 - r.c_c) * r.mu_eff) * step;
  }
  gf_global_barrier();
  const real kept = 1 + (!is_steady * r.c_c * (2 - r.c_c) - 1) * r.c_1 - r.c_mu * r.weight_sum;
  GF_EACH_OF(cell, active * n) {
    const int i = cell % n, j = cell / n;
    if (i < j) continue;
    GF_COVARIANCE(run)
    [cell] = kept * GF_COVARIANCE(run)[cell] + r.c_1 * shape_path[i] * shape_path[j] +
             r.c_mu * moment(moments, n, parts, cell);
  }
  if (get_local_id(0) != 0 || !active) return;
  strategies[run].sigma = old_sigma * exp(fmin(r.c_sigma / r.d_sigma * (length - 1), (real)1));
  const GF_GLOBAL i64* ranks = ranking + (i64)run * size;
  if (has_flattened(strategies + run, fitness[ranks[0]], fitness[ranks[size / 2]], tolerance, n,
                    size)) {
    progress[run].stopped = GF_CONVERGED;
  }
}

// What brings a gene's deviation within its limits. Above its range, folding makes all ranks
// random. A whole number keeps a deviation at which it still changes (Marty et al. 2024,
// LB+IC-CMA-ES).
GF_FN real rescaling(real deviation, real range, int is_whole, real least_whole) {
  const real least = is_whole && range > 0 ? least_whole / range : 0;
  return deviation < least ? least / deviation : deviation > 1 ? 1 / deviation : 1;
}

// A work-group for each run limits the deviations and, with `factorises`, renews the factor. A run
// has converged when its steps are lost in rounding or its covariance is singular.
GF_KERNEL void cma_factorise(GF_CMA_PARAMS, real least_whole, int factorises) {
  const int run = get_group_id(0);
  GF_GLOBAL real *covariance = GF_COVARIANCE(run), *factor = GF_FACTOR(run);
  // The steps have been used, so their memory is free.
  GF_GLOBAL real* scales = y + (i64)run * size * n;
  const int active = progress[run].stopped ? 0 : n;
  const real sigma = strategies[run].sigma;
  int has_reals = 0, moves = 0;
  for (int g = 0; g < n && get_local_id(0) == 0; ++g) {
    if (is_whole[g] || GF_RANGE(g) == 0) continue;
    has_reals = 1;
    moves |= sigma * sqrt(covariance[g * n + g]) >
             GF_EPSILON * (16 * fabs(GF_MEAN(run)[g]) / GF_RANGE(g) + 0x1p-10f);
  }
  GF_EACH_OF(g, active) {
    scales[g] =
        rescaling(sigma * sqrt(covariance[g * n + g]), GF_RANGE(g), is_whole[g], least_whole);
    GF_SHAPE_PATH(run)[g] *= scales[g];
  }
  gf_global_barrier();
  GF_EACH_OF(cell, active * n) {
    covariance[cell] *= scales[cell % n] * scales[cell / n];
    factor[cell] *= scales[cell % n];
  }
  int singular = 0;
  for (int j = 0; j < (factorises ? n : 0); ++j) {
    gf_global_barrier();
    // Each work-item finds the pivot for itself, which saves a barrier.
    for (int i = j + get_local_id(0); i < active; i += GF_GROUP) {
      real pivot = covariance[j * n + j], rest = covariance[j * n + i];
#pragma unroll 8
      for (int k = 0; k < j; ++k) {
        pivot = fma(-factor[k * n + j], factor[k * n + j], pivot);
        rest = fma(-factor[k * n + i], factor[k * n + j], rest);
      }
      const int holds = pivot > GF_EPSILON * covariance[j * n + j];
      factor[j * n + i] = holds ? rest * rsqrt(pivot) : 0;
      singular |= !holds;
    }
  }
  gf_global_barrier();
  if (get_local_id(0) == 0 && active && (singular || (has_reals && !moves))) {
    progress[run].stopped = GF_CONVERGED;
  }
}
