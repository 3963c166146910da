package dev.cordon;

/** To be written. */
public record WaitReason(String message) {}
