/** Internal: stores the schedules that annotations and properties declare. */
@NullMarked
package dev.cordon.spring.schedule;

import org.jspecify.annotations.NullMarked;
