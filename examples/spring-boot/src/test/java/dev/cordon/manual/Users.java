package dev.cordon.manual;

/** Stands in for the application's own code. */
class Users {
    void add(String email) {}

    void greet(String email) {}
}
