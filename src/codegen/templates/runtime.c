#ifdef _OPENMP
#include <omp.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <sys/mman.h>
#endif

@PASSES@
/* The scratch that all threads share, and that of each. */
#define SHARED_REALS ((size_t)@SHARED_REALS@)
#define LOCAL_REALS ((size_t)@LOCAL_REALS@)
#define USEFUL_THREADS @USEFUL_THREADS@

#ifdef _OPENMP
#define SHARED_LOOP _Pragma("omp for schedule(static)")
#else
#define SHARED_LOOP
#endif

@WORK@
enum { PAGE = 4096, HUGE_PAGE = 2 << 20, MOST_THREADS = 4096, SPARES = 64 };

struct @PREFIX@_plan {
  int threads;
  real *tables;
  /* Scratch that is not in use. Each run takes one array, so runs may overlap. */
  real *spares[SPARES];
};

/* Memory that has been used before stays on small pages, so it comes from the system where that is possible. */
#ifdef MAP_ANONYMOUS
static char *get_zeros(size_t bytes) {
  void *const start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? NULL : start;
}
#define give_back(block) munmap((block).start, (block).bytes)
#else
#define get_zeros(bytes) calloc(bytes, 1)
#define give_back(block) free((block).start)
#endif

struct Block {
  char *start;
  size_t bytes;
};

/* Zeros at a page boundary, on huge pages where that pays. Their block is noted just before them. */
static real *allocate(size_t reals) {
  const size_t needed = reals * sizeof(real), page = needed >= HUGE_PAGE / 8 ? HUGE_PAGE : PAGE;
  const size_t rounded = (needed + page - 1) / page * page, bytes = sizeof(struct Block) + page + rounded;
  char *const start = get_zeros(bytes);
  if (!start) return NULL;
  void *const aligned = start + (bytes - rounded - ((uintptr_t)start + sizeof(struct Block)) % page);
#ifdef MADV_HUGEPAGE
  if (page == HUGE_PAGE) (void)madvise(aligned, rounded, MADV_HUGEPAGE);
#endif
  ((struct Block *)aligned)[-1] = (struct Block){start, bytes};
  return aligned;
}

static void release(void *reals) {
  if (reals) give_back(((struct Block *)reals)[-1]);
}

static real *take_scratch(@PREFIX@_plan *plan) {
  for (int at = 0; at < SPARES; at++) {
    real *const spare = __atomic_exchange_n(&plan->spares[at], NULL, __ATOMIC_ACQUIRE);
    if (spare) return spare;
  }
  return allocate(SHARED_REALS + (size_t)plan->threads * LOCAL_REALS);
}

static void return_scratch(@PREFIX@_plan *plan, real *scratch) {
  for (int at = 0; at < SPARES; at++) {
    real *empty = NULL;
    if (__atomic_compare_exchange_n(&plan->spares[at], &empty, scratch, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) return;
  }
  release(scratch);
}

/* Whether this processor has the vectors that the compiler was told to use. */
static int has_instructions(void) {
#if defined(__AVX512F__)
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx512f");
#elif defined(__AVX2__)
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2");
#else
  return 1;
#endif
}

#ifdef _OPENMP
/* OpenMP's threads do not survive a fork, so only the first process that made a plan uses them. */
static int may_use_threads(void) {
  static pid_t owner;
  const pid_t process = getpid();
  pid_t found = 0;
  return __atomic_compare_exchange_n(&owner, &found, process, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED) || found == process;
}
#endif

int @PREFIX@_init(@PREFIX@_plan **made, int threads) {
  if (!made) return SPL_NULL;
  *made = NULL;
  if (threads < 0 || threads > MOST_THREADS) return SPL_THREADS;
  if (!has_instructions()) return SPL_PROCESSOR;
  @PREFIX@_plan *const plan = calloc(1, sizeof *plan);
  if (!plan) return SPL_MEMORY;
#ifdef _OPENMP
  plan->threads = !may_use_threads() ? 1 : threads ? threads : omp_get_max_threads();
  if (plan->threads > USEFUL_THREADS) plan->threads = USEFUL_THREADS;
#else
  plan->threads = 1;
#endif
  plan->tables = allocate(TABLE_BYTES / sizeof(real));
  plan->spares[0] = take_scratch(plan);
  if (!plan->tables || !plan->spares[0]) {
    @PREFIX@_destroy(plan);
    return SPL_MEMORY;
  }
  decode_tables((unsigned char *)plan->tables);
  *made = plan;
  return SPL_OK;
}

int @PREFIX@_threads(const @PREFIX@_plan *plan) { return plan ? plan->threads : 0; }

int @PREFIX@_apply(@PREFIX@_plan *plan, const void *const *inputs, void *const *outputs) {
  const int status = plan ? check_arrays(inputs, outputs) : SPL_NULL;
  if (status != SPL_OK) return status;
  real *const scratch = take_scratch(plan);
  if (!scratch) return SPL_MEMORY;
#ifdef _OPENMP
#pragma omp parallel num_threads(plan->threads > 1 && may_use_threads() ? plan->threads : 1)
  work(inputs, outputs, plan->tables, scratch, scratch + SHARED_REALS + (size_t)omp_get_thread_num() * LOCAL_REALS);
#else
  work(inputs, outputs, plan->tables, scratch, scratch + SHARED_REALS);
#endif
  return_scratch(plan, scratch);
  return SPL_OK;
}

void @PREFIX@_destroy(@PREFIX@_plan *plan) {
  if (!plan) return;
  for (int at = 0; at < SPARES; at++) release(plan->spares[at]);
  release(plan->tables);
  free(plan);
}
