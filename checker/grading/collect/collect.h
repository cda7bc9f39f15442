// Fetching every team's repository, and entering what was found in its ledger.
#pragma once

#include "checker/git/transfers.h"
#include "checker/grading/course.h"
#include "checker/grading/results/results.h"

// A repository that cannot be fetched is no error: its ledger says why.
bool collect_repositories(Findings *findings, const Course *course, const Results *results,
                          TransferLimits limits, void (*progress)(int done, int count));
