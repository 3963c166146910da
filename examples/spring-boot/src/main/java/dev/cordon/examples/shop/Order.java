package dev.cordon.examples.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "orders")
class Order {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long id;

    private String email = "";
    private int quantity;
    private boolean confirmed;

    protected Order() {}

    Order(String email, int quantity) {
        this.email = email;
        this.quantity = quantity;
    }

    void confirm() {
        confirmed = true;
    }

    View view() {
        return new View(id, email, quantity, confirmed);
    }

    record View(long id, String email, int quantity, boolean confirmed) {}
}
