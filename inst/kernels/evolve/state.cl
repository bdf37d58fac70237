// What the kernels of an evolution share. src/evolve/history.h mirrors these layouts.
//
// "Fitness" here is the score of R/ga-problem.R: higher is better, and that of an infeasible
// individual is below `least_feasible`.
#ifndef GF_EVOLVE_STATE_CL
#define GF_EVOLVE_STATE_CL

// The fitness of some individuals. Missing values are left out, and only `best` counts infeasible
// ones.
typedef struct {
  real best;
  real worst;
  real worst_finite;
  real total;
  int best_at;  // the first individual with the best fitness; with no fitness, any of them
  int count;
} GenerationStats;

// Why a run has stopped.
#define GF_RUNNING 0
#define GF_FINISHED 1
#define GF_ALL_MISSING 2
#define GF_CONVERGED 3

typedef struct {
  int stopped;
  int generations;
  int stalled;  // generations since the best fitness last rose, that one included
  int best_at;
} Progress;

// The first call of the fitness that gave up. No later generation is made.
typedef struct {
  int fault;
  int detail;
  int generation;  // 0 if there is none
} Fault;

GF_FN int has_faulted_by(const GF_GLOBAL Fault* fault, int generation) {
  const int when = fault->generation;
  return when != 0 && when <= generation;
}

// A missing fitness ranks last.
GF_FN int is_fitter(real a, real b) { return a > b || (b != b && a == a); }

#endif
