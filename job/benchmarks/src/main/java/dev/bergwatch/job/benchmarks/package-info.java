/**
 * Measures the real launcher, as a process of its own, beside a baseline in the same run. Every
 * benchmark also checks that the output was complete, and fails if it was not.
 */
@NullMarked
package dev.bergwatch.job.benchmarks;

import org.jspecify.annotations.NullMarked;
