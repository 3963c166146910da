/** Internal: reads cron expressions and finds when they next fire. */
@NullMarked
package dev.cordon.cron;

import org.jspecify.annotations.NullMarked;
