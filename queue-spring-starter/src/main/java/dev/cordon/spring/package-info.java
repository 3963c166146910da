/** Cordon in Spring Boot: inject a {@link dev.cordon.WorkQueue}, and mark methods with {@link TaskHandler}. */
@NullMarked
package dev.cordon.spring;

import org.jspecify.annotations.NullMarked;
