import calibrate


def test_a_sign_of_error_gets_a_negative_weight_and_falls_below_the_threshold():
    def row(invented, letter):
        return {"signals": {"model": {"bias": 1, "invented": invented}}, "ratings": {"model": letter}}

    rated = [row(0, "A")] * 6 + [row(1, "B")] * 2 + [row(2, "C")] * 2
    weights = calibrate.fit(rated)
    assert weights["invented"] < -1 < 1 < weights["bias"]
    assert calibrate.threshold(weights, rated, share=0.5) > 0.9
    assert 0.3 < calibrate.threshold(weights, rated, share=0.7) < 0.8
