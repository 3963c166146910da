/** What runs in a child process: one queue library, driven by lines on standard input. */
@NullMarked
package dev.cordon.benchmarks.agent;

import org.jspecify.annotations.NullMarked;
