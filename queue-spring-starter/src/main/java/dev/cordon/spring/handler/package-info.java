/** Internal: finds handler methods and their kinds, and invokes the methods. */
@NullMarked
package dev.cordon.spring.handler;

import org.jspecify.annotations.NullMarked;
