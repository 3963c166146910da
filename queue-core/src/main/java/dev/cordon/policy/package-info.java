/** Internal: every rule about failures and deaths, as pure functions. */
@NullMarked
package dev.cordon.policy;

import org.jspecify.annotations.NullMarked;
