// Named measurements of an answer or a solution. Rubrics score them and reports show them.
#pragma once

#include "base/json/json.h"
#include "base/memory/list.h"

typedef enum { METRIC_FLAG, METRIC_NUMBER, METRIC_TEXT } MetricType;

typedef struct {
    const char *name;
    MetricType type;
    // A flag is 0 or 1.
    double number;
    const char *text;
} Metric;

// Start one with `Metrics metrics = {.arena = arena};`.
typedef struct {
    Arena *arena;
    LIST(Metric) list;
} Metrics;

// Setting a name again replaces its value.
void metrics_flag(Metrics *metrics, const char *name, bool flag);
void metrics_number(Metrics *metrics, const char *name, double number);
void metrics_text(Metrics *metrics, const char *name, const char *text);

// NULL if it was not measured.
const Metric *metrics_find(const Metrics *metrics, const char *name);
const char *metric_text(Arena *arena, const Metric *metric);
// `name value, name value`.
const char *metrics_summary(Arena *arena, const Metrics *metrics);
json_t *metrics_json(Arena *arena, const Metrics *metrics);
