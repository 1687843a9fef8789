"""What a valid row is: tables, formulas, units and expectations."""
