package dev.cordon;

/** To be written. */
public record KindActivity(String kind) {}
