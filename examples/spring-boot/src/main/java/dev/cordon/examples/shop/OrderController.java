package dev.cordon.examples.shop;

import java.util.List;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OrderController {
    private final Orders orders;

    record Line(String email, int quantity) {}

    OrderController(Orders orders) {
        this.orders = orders;
    }

    @PostMapping("/orders")
    List<Order.View> place(@RequestBody List<Line> basket) {
        return orders.place(basket.stream()
                .map(line -> new Order(line.email(), line.quantity()))
                .toList());
    }

    @GetMapping("/orders/{id}")
    ResponseEntity<Order.View> find(@PathVariable long id) {
        return ResponseEntity.of(orders.find(id));
    }

    @ExceptionHandler(DataIntegrityViolationException.class)
    ProblemDetail refuse() {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.BAD_REQUEST, "Each order needs an email and a quantity of 1 or more.");
    }
}
