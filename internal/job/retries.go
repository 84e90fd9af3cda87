package job

import "time"

// Retries says when a task is tried again. None of it changes a job's result.
//
// +kubebuilder:object:generate=true
type Retries struct {
	// MaxAttempts is how often one task may fail before the job does.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +kubebuilder:default=4
	MaxAttempts int32 `json:"maxAttempts,omitempty"`

	// ProgressTimeout fails an attempt that reads, writes and reports nothing for this long.
	// +kubebuilder:default="10m"
	ProgressTimeout Duration `json:"progressTimeout,omitempty"`

	// Speculation gives a task that is far behind its peers a second attempt on an idle slot.
	// +kubebuilder:default=true
	Speculation *bool `json:"speculation,omitempty"`
}

// Duration is a length of time, written as 90s, 10m or 1h30m.
//
// +kubebuilder:validation:Type=string
// +kubebuilder:validation:Format=""
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]{1,9})?(ms|s|m|h)){1,3}$') && duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 90s, 10m or 1h30m"
type Duration time.Duration

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}
