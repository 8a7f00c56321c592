//! `printf` writes what C's does.

use hilsa_cpu::Options;

#[test]
fn conversions() {
    let rows = [
        (r#""%d|%5d|%-5d|%05d|%+d|%.3d", -1, 2, 3, -4, 5, 6"#, "-1|    2|3    |-0004|+5|006"),
        (r#""%u %x %#X %o %c 100%%", -1, 255u, 255u, 8u, 65"#, "4294967295 ff 0XFF 10 A 100%"),
        (
            r#""%f %.1f %8.2f %e %E", 1.5f, 0.25f, -3.0f, 1234.5f, 0.5f"#,
            "1.500000 0.2    -3.00 1.234500e+03 5.000000E-01",
        ),
        (r#""%g %g %g %g %.2g", 100.0f, 0.5f, 1e6f, 1e-5f, 123.0f"#, "100 0.5 1e+06 1e-05 1.2e+02"),
        (r#""%v2d %ul %f %d", int2(1, 2), 1ull << 40, asfloat(0x7f800000)"#, "1, 2 1099511627776 inf %d"),
    ];
    for (arguments, expected) in rows {
        let source = format!("[numthreads(1, 1, 1)] void main() {{ printf({arguments}); }}");
        assert_eq!(crate::run(&source, 0, &Options::default()).0.printed, [expected]);
    }
}
