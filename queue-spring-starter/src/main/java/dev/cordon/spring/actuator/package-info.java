/** Internal: the queue's Actuator endpoint and health status. */
@NullMarked
package dev.cordon.spring.actuator;

import org.jspecify.annotations.NullMarked;
