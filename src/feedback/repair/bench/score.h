/* How near an edit brings the outputs to their targets. A distance counts the short runs of
 * characters that only one of two texts has, which takes one pass over each. */
/* What any failure adds, so that passing a test counts for more than coming near. */
#define FAILURE_DISTANCE 300
#define BREAKDOWN_DISTANCE 1500

/* Adds `sign` to the count of each run. Gives how many runs there are, and in `unmatched` how many
 * of them took a count below 0. */
static unsigned count_grams(const char *text, size_t length, int is_loose, int sign, unsigned *unmatched)
{
    const unsigned mask = is_loose ? 0xFFFF : 0xFFFFFF;
    int *grams = bench.grams;
    unsigned window = 0, count = 0;
    size_t at;
    for (at = 0; at <= length; at++) {
        unsigned character = at < length ? (unsigned char)text[at] : 255;
        if (!is_loose || character > ' ') {
            window = (window << 8 | character | (is_loose ? 32 : 0)) & mask;
            *unmatched += (grams[window * 2654435761u >> 20] += sign) < 0;
            count++;
        }
    }
    return count;
}

/* From 0 to 1000. */
static unsigned distance(const struct bytes *target, int is_loose)
{
    unsigned extra = 0, missing, wanted, printed;
    memset(bench.grams, 0, sizeof bench.grams);
    wanted = count_grams(target->start, target->length, is_loose, 1, &extra);
    printed = count_grams(bench.output, bench.output_length, is_loose, -1, &extra);
    missing = wanted - (printed - extra);
    bench.work += 100 + 2 * (wanted + printed);
    if (is_loose) {
        return 850 * missing / wanted + 150 * extra / printed;
    }
    return 1000 * (missing + extra) / (wanted + printed);
}

static struct score score_trial(const struct test *test)
{
    struct score score = {0, 0, 0, 0};
    size_t at;
    if (is_on_target(test)) {
        score.passed = 1;
        return score;
    }
    if (bench.ending != ENDED) {
        score.exact_distance = score.loose_distance = BREAKDOWN_DISTANCE;
        score.hash = bench.ending;
        return score;
    }
    score.hash = 7 + has_right_status(test);
    for (at = 0; at < bench.output_length; at++) {
        score.hash = score.hash * 16777619u ^ (unsigned char)bench.output[at];
    }
    if (score.hash == test->base_score.hash) {
        return test->base_score;
    }
    score.exact_distance = FAILURE_DISTANCE + distance(&test->target, 0);
    score.loose_distance = distance(&test->target, 1);
    return score;
}

static void add_score(struct score *sum, struct score part)
{
    sum->passed += part.passed;
    sum->exact_distance += part.exact_distance;
    sum->loose_distance += part.loose_distance;
    sum->hash = sum->hash * 31 + part.hash;
}

static void score_base(void)
{
    unsigned index;
    for (index = 0; index < bench.test_count; index++) {
        struct test *test = &bench.tests[index];
        memset(bench.reached, 0, bench.site_count);
        try_test(test);
        test->base_score = score_trial(test);
        test->base_ending = bench.ending;
        test->base_reached = __real_malloc(bench.site_count + 1);
        memcpy(test->base_reached, bench.reached, bench.site_count);
        add_score(&bench.base_score, test->base_score);
    }
}

static int is_reached(const struct test *test, const unsigned *switches)
{
    unsigned index;
    for (index = 0; index < switches[0]; index++) {
        if (test->base_reached[switches[1 + 2 * index]]) {
            return 1;
        }
    }
    return 0;
}

/* Reports a candidate that changes something, unless it is worse in every way. */
static void score_candidate(const unsigned *switches)
{
    const struct score *base = &bench.base_score;
    struct score sum = {0, 0, 0, 0};
    unsigned index;
    int is_worse = 0;
    set_switches(switches, 1);
    for (index = 0; index < bench.test_count && !is_worse; index++) {
        const struct test *test = &bench.tests[index];
        if (is_reached(test, switches)) {
            try_test(test);
            add_score(&sum, score_trial(test));
            is_worse = bench.ending != ENDED && (test->base_ending == ENDED || index == 0);
        } else {
            add_score(&sum, test->base_score);
        }
        is_worse |= sum.exact_distance > base->exact_distance && sum.loose_distance > base->loose_distance;
    }
    set_switches(switches, 0);
    if (!is_worse && sum.hash != base->hash) {
        report("%u %u %u %u %u\n", bench.candidates_begun - 1, sum.passed, sum.exact_distance, sum.loose_distance, sum.hash);
    }
}
